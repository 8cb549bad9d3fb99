"""The shops: their data and their tools. They know nothing of models or display."""
