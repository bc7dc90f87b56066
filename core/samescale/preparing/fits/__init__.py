"""What both a question and a recipe fit: a scaler for each column, segments and a ranking's score."""
