"""Getting a study's games played: on threads or a cluster, with progress and checkpoints."""
