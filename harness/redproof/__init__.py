"""If this bug came back, would any test go red?"""
