# Remove all that a graph says about some subjects.
# Parameters: $graph, ?subject

DELETE { GRAPH $graph { ?subject ?predicate ?value } }
WHERE {
  VALUES ?subject { UNDEF }
  GRAPH $graph { ?subject ?predicate ?value }
}
