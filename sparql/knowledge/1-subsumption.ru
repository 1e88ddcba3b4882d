# To which concepts does each class lead, and to what degree?
# A superclass keeps the degree. A topic, and a topic of which that is a subtopic, multiply it by their own.
# Runs on the workbench. Parameters: none
PREFIX ltv: <https://w3id.org/linkedtv/ns#>
PREFIX lumo: <http://data.linkedtv.eu/ontologies/lumo/>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>

INSERT {
  ?class ltv:leadsTo ?step .
  ?step ltv:degree ?degree ; ltv:concept ?concept .
}
WHERE {
  {
    SELECT ?class ?concept (MAX(?strength) AS ?degree)
    WHERE {
      {
        ?class a owl:Class ; rdfs:subClassOf* ?concept .
        BIND(1e0 AS ?strength)
      } UNION {
        ?class a owl:Class ; rdfs:subClassOf*/lumo:hasTopic/rdfs:subClassOf* ?concept .
        lumo:hasTopic ltv:linkDegree ?strength .
      } UNION {
        ?class a owl:Class ; rdfs:subClassOf*/^lumo:hasSubTopic/rdfs:subClassOf* ?concept .
        lumo:hasSubTopic ltv:linkDegree ?strength .
      } UNION {
        ?class a owl:Class ;
          rdfs:subClassOf*/lumo:hasTopic/rdfs:subClassOf*/^lumo:hasSubTopic/rdfs:subClassOf* ?concept .
        lumo:hasTopic ltv:linkDegree ?first .
        lumo:hasSubTopic ltv:linkDegree ?second .
        BIND(?first * ?second AS ?strength)
      }
    }
    GROUP BY ?class ?concept
  }
  FILTER NOT EXISTS { ?concept ltv:abstract true }
  BIND(IRI(CONCAT("urn:linkedtv:step:", MD5(CONCAT(STR(?class), " ", STR(?degree))))) AS ?step)
} ;

INSERT { ?class ltv:isTopic true }
WHERE { ?class rdfs:subClassOf+ lumo:Topics } ;

INSERT { ?class ltv:sensitive true }
WHERE { ?top ltv:sensitive true . ?class rdfs:subClassOf+ ?top }
