"""The checks on what a learner writes in each lesson."""
