"""The Data page has no settings of its own. It sets the shared ones, in `samescale.study.settings`."""
