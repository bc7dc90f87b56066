"""Which models need scaling on my data?"""
