"""The course model: its recordings, the server that replays them, and its local runtime."""
