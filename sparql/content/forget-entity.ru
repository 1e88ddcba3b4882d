# What must go, so that an entity is typed anew? All that is said about it.
# Runs on the workbench. Parameters: $entity

DELETE WHERE { $entity ?predicate ?value }
