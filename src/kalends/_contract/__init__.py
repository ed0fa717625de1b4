"""The methods and attributes that every estimator of dates or labels has."""
