"""The vocabularies in use, and the names of the graphs that all viewers share."""

from linkedtv.graph.terms import Term, iri


class Namespace:
    """`LTV.degree` is the term for `ltv:degree`."""

    def __init__(self, address: str) -> None:
        self.address = address

    def __getitem__(self, name: str) -> Term:
        return iri(self.address + name)

    def __getattr__(self, name: str) -> Term:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self.__dict__[name] = self[name]
        return term


DBO = Namespace("http://dbpedia.org/ontology/")
DBR = Namespace("http://dbpedia.org/resource/")
DCT = Namespace("http://purl.org/dc/terms/")
GRAPH = Namespace("urn:linkedtv:graph:")
LTV = Namespace("https://w3id.org/linkedtv/ns#")
LUMO = Namespace("http://data.linkedtv.eu/ontologies/lumo/")
LUMOX = Namespace("https://w3id.org/linkedtv/lumo/")
MA = Namespace("http://www.w3.org/ns/ma-ont#")
OA = Namespace("http://www.w3.org/ns/oa#")
PROV = Namespace("http://www.w3.org/ns/prov#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SOSA = Namespace("http://www.w3.org/ns/sosa/")
WI = Namespace("http://purl.org/ontology/wi/core#")
WO = Namespace("http://purl.org/ontology/wo/core#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

PREFIXES = {
    "dbo": DBO.address, "dbr": DBR.address, "dct": DCT.address, "graph": GRAPH.address, "ltv": LTV.address,
    "lumo": LUMO.address, "lumox": LUMOX.address, "ma": MA.address, "oa": OA.address, "prov": PROV.address,
    "rdf": RDF.address, "rdfs": RDFS.address, "sosa": SOSA.address, "wi": WI.address, "wo": WO.address,
    "xsd": XSD.address,
}  # fmt: skip

PUBLIC_GRAPHS = (GRAPH.ontology, GRAPH.mappings, GRAPH.content, GRAPH.facts, GRAPH.inferred)
EDITORIAL_GRAPHS = (GRAPH.drafts, GRAPH.curation)
