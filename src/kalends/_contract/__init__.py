"""The methods and attributes that every estimator of dates, labels or places has."""
