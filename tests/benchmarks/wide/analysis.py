"""What an analyst does: SPARQL, the dashboard, experiments, evaluation and the interest rules."""

from importlib.resources import files

from wide.site import TURNS

GRAPH = "https://example.org/notes"


def sparql(site):
    site.sparql("The first query, which starts a worker", "ASK {}")
    for path in sorted(files("linkedtv.sparql").joinpath("examples").iterdir(), key=str):
        site.sparql(f"Example: {path.name.removesuffix('.rq')}", path.read_text())
    site.command("Example: newest-items", "query", files("linkedtv.sparql") / "examples" / "newest-items.rq")
    for turn in TURNS:
        site.sparql("An update", f"INSERT DATA {{ GRAPH <{GRAPH}> {{ <urn:a> <urn:b> {turn} }} }}", "update")
        site.sparql("A query after an update", f"SELECT * {{ GRAPH <{GRAPH}> {{ ?s ?p ?o }} }}")
    lines = "".join(f"<urn:note:{number}> <urn:says> {number} .\n" for number in range(site.sized(1000)))
    options = {"graph": GRAPH, "headers": {"Content-Type": "text/turtle"}}
    site.request("Replace a graph", "SPARQL", "PUT", "/graph-store", lines.encode(), **options)
    site.request("Read a graph", "SPARQL", "GET", "/graph-store", **options)
    site.request("Delete a graph", "SPARQL", "DELETE", "/graph-store", **options)
    site.page("The console", "/console")
    for path in ("/ontology", "/ontology/unmapped"):
        site.page(f"The ontology browser: {path}", path)


def audience(site):
    site.page("Interest along a programme", "/dashboard", item="bulletin")
    site.get("Interest along a programme", "/audience/timeline/bulletin")
    site.api("Interest along a programme, by shot", "GET", "/audience/timeline/bulletin", level="shots")
    site.get("The audience's topics", "/audience/topics")
    site.api("Start an experiment", "POST", "/experiments", {"name": "one", "arms": ["default", "popular"]})
    reactions = [
        {"viewer": f"viewer-{number}", "item": f"story-{number}", "action": "thumbs_up"}
        for number in range(site.viewers // 2)
    ]
    site.api(None, "POST", "/events", reactions)
    site.settle()
    site.get("An experiment's results", "/experiments/one")
    site.command("An experiment's results", "experiment results", "one")
    site.page("The audience's topics", "/dashboard/audience")
    site.api("Stop an experiment", "POST", "/experiments/one/stop")
    site.command("Start an experiment", "experiment start", "two", "default", "lifr")
    site.command("Stop an experiment", "experiment stop", "two")
    site.get("List experiments", "/experiments")
    site.command("List experiments", "experiment list")


def evaluation(site):
    site.api("Evaluate", "GET", "/evaluation")
    site.command("Evaluate, with a report", "evaluate", "--report", site.scratch / "report.html")


def interest_rules(site):
    table = site.get("Show the interest table", "/interest-table")
    site.get("Show the deployed rules", "/interest-rules")
    site.command("Show the interest table", "interest show")
    site.api("Cross-validate the interest classifiers", "GET", "/interest-rules/evaluation")
    site.api("Learn interest rules", "GET", "/interest-rules/learned")
    site.command("Learn interest rules", "interest learn")
    site.api("Deploy interest rules", "POST", "/interest-rules")
    site.api("Undeploy interest rules", "DELETE", "/interest-rules")
    site.api("Replace the interest table", "PUT", "/interest-table", {"entries": table["entries"]})
    site.api("Derive all profiles by the table", "POST", "/profiles/settle")
