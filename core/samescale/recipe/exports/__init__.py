"""A recipe as Python, SQL or an Excel workbook."""
