# Keep a value under a name, in place of the one before.
# Parameters: $name, $value
PREFIX graph: <urn:linkedtv:graph:>
PREFIX ltv: <https://w3id.org/linkedtv/ns#>

DELETE { GRAPH graph:system { ltv:installation $name ?old } }
INSERT { GRAPH graph:system { ltv:installation $name $value } }
WHERE { OPTIONAL { GRAPH graph:system { ltv:installation $name ?old } } }
