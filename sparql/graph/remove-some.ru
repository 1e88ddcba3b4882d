# Remove as much of a graph as fits into a modest transaction.
# Parameters: $graph

DELETE { GRAPH $graph { ?subject ?predicate ?value } }
WHERE {
  { SELECT ?subject ?predicate ?value WHERE { GRAPH $graph { ?subject ?predicate ?value } } LIMIT 100000 }
}
