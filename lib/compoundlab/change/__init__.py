"""Compounds through time, after Tsigkouli 2021 as presented in Schulte im Walde 2022."""
