"""How does this row compare with others like it?"""
