"""Run SPARQL from outside: who sees which graphs, capped workers, and the writes of admins."""
