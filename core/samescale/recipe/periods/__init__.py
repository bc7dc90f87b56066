"""Two periods on one ruler: who moved, who is new and who has gone."""
