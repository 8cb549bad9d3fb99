"""The `kirana-lab` command."""
