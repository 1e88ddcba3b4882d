"""What an operator does: starting, accounts, vocabularies, checks, backups and rebuilding."""

from wide.site import TURNS
from wide.viewers import OWN, REGULAR

PASSWORD = "long enough for a benchmark"


def accounts(site):
    site.api("Add an account", "POST", "/accounts", {"name": "ada", "password": PASSWORD, "role": "editor"})
    site.command("Add an account", "account create", "bo", "--role", "editor", typed=PASSWORD)
    site.api("Sign in", "POST", "/sign-in", {"name": "ada", "password": PASSWORD})
    site.api("Set a password", "PUT", "/accounts/ada/password", {"password": PASSWORD})
    site.command("Set a password", "account password", "bo", typed=PASSWORD)
    site.get("List accounts", "/accounts")
    site.command("List accounts", "account list")
    site.page("List accounts", "/admin")
    site.api("Remove an account", "DELETE", "/accounts/ada")
    site.command("Remove an account", "account remove", "bo")
    site.api("Issue a token", "POST", "/tokens", {"role": "player"})
    site.command("Issue a token", "token create", "--role", "player")
    site.command("List tokens", "token list")
    first, second = site.get("List tokens", "/tokens")["tokens"][:2]
    site.api("Revoke a token", "DELETE", f"/tokens/{first['id']}")
    site.command("Revoke a token", "token revoke", "--", second["id"])
    site.command("The doctor", "doctor")
    site.get("The progress of jobs", "/jobs")
    for _ in TURNS:
        site.request("Metrics", "API", "GET", "/metrics")
    site.get("The OpenAPI file", "/openapi.json")
    for _ in TURNS:
        site.request("Health", "API", "GET", "/health")


def derivation(site):
    """Each of these reads or derives everything, so it runs through one interface only."""
    concepts = "".join(
        f'<urn:topic:{number}> a skos:Concept ; skos:prefLabel "Topic {number}"@en ;'
        f" skos:broader <urn:topic:{number // 10}> .\n"
        for number in range(1, site.sized(100))
    )
    vocabulary = site.file(
        "topics.ttl", f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n{concepts}"
    )
    site.api(
        "Import a vocabulary",
        "POST",
        "/vocabularies",
        vocabulary.read_bytes(),
        name="topics",
        file="topics.ttl",
    )
    site.get("List vocabularies", "/vocabularies")
    site.command("List vocabularies", "vocabulary list")
    site.command("Remove a vocabulary, with profiles", "vocabulary remove", "topics")
    site.api("Take up knowledge, with none new", "POST", "/knowledge/refresh")
    site.command("Link all text again", "relink")
    site.command("Check all data", "check")


def starting(site):
    site.command("Back up", "backup", site.scratch / "backup")
    site.api("Back up", "POST", "/backups", {"path": str(site.scratch / "second-backup")})
    site.stop("Stop the server")
    for _ in TURNS:
        site.command("--help", "--help")
    site.command("Top 10, with no server running", "recommend", REGULAR)
    site.command("Restore", "restore", site.scratch / "backup")
    site.command("Rebuild", "rebuild")
    site.start("Start the server")
    site.api("The first list after the start", "GET", f"{OWN}/recommendations")
    site.api("The first search after the start", "GET", "/search", q="sport")
    site.page("The work list after the start", "/editor")
    site.page("The editor after the start", "/editor/item/bulletin")
    site.page("The player after the start", "/watch/special", REGULAR)
