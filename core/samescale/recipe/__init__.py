"""Fitted parameters, kept so that they can be applied unchanged to later data."""
