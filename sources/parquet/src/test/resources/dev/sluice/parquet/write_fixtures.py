"""Writes the files beside it, which hold what the tests' own writer cannot make. Needs pyarrow."""
import datetime

import pyarrow as pa
import pyarrow.parquet as pq

times = [datetime.datetime(1500, 3, 1, 12), None, datetime.datetime(2024, 3, 31, 1, 30, 0, 123456)]
table = pa.table({"id": [1, 2, 3], "at": pa.array(times, pa.timestamp("us")), "nothing": pa.nulls(3)})
pq.write_table(table, "int96-brotli.parquet", use_deprecated_int96_timestamps=True, compression="brotli",
               store_schema=False)

# The dictionary fills up, and the rest of the chunk is plain.
table = pa.table({"id": range(300), "name": [f"name {n // 2}" for n in range(300)]})
pq.write_table(table, "dictionary-overflow.parquet", dictionary_pagesize_limit=200, write_batch_size=10,
               data_page_size=100, write_statistics=False, store_schema=False, compression="none",
               use_dictionary=["name"], column_encoding={"id": "DELTA_BINARY_PACKED"})
