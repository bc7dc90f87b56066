"""The Recipe page: a recipe for the choices that were made on the other pages."""
