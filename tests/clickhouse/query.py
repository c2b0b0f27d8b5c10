"""Runs a JSON list of statements in one ClickHouse session, and prints the rows of each."""

import json
import sys

from chdb import session

with session.Session() as database:
    results = [database.query(statement, "JSONEachRow").bytes().decode() for statement in json.load(sys.stdin)]
print(json.dumps([[json.loads(row) for row in result.splitlines()] for result in results]))
