"""Do my test rows leak into training?"""
