"""What one address may do. A whole hall shares one, so these allow for 50 full tables."""

from lottery.web.limits import Limit

JOINS = Limit("table joins", 2000, minutes=10)
SEAT_CODES = Limit("seat codes", 200, minutes=10)
PRIVATE_TABLES = Limit("private tables", 300, minutes=10)
