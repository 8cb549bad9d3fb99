"""Other people's libraries, joined to the one loop and the one gate. Import only what you need."""
