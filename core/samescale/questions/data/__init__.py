"""What is in the table, and how far apart are its columns' spreads?"""
