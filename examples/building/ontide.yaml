# An hour of synthetic readings in a made-up building:  ontide run examples/building
streams:
  readings:
    from: readings.csv
    columns: { ts: timestamp, point: string, value: decimal }
    time: ts
    key: [point, ts]
    retain: PT2H
tables:
  points: { from: points.csv, key: [name] }
mappings: [mapping.ttl]
ontologies:
  - ../../ontologies/building.ttl
  # To use Brick itself, get Brick.ttl from brickschema.org and put its path in place of this one.
  - ../../ontologies/building-classes.ttl
data: [model.ttl]
queries: [../../queries/building/*.rq]
