"""Writes the Parquet inputs with pyarrow, and loads them with ADBC. Adbc.java runs it."""
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq


def write(layout, rows, source, target):
    """Writes the CSV file's rows, again and again until there are enough."""
    import pyarrow.csv as csv

    table = csv.read_csv(
        source,
        parse_options=csv.ParseOptions(newlines_in_values=True),
        convert_options=csv.ConvertOptions(
            true_values=["t"], false_values=["f"], null_values=[""],
            strings_can_be_null=True, quoted_strings_can_be_null=False))
    table = table.cast(pa.schema(
        field.with_type(pa.timestamp("us", field.type.tz)) if pa.types.is_timestamp(field.type) else field
        for field in table.schema))
    repeated = pa.concat_tables([table] * (int(rows) // len(table) + 1)).slice(0, int(rows))
    if layout == "large":
        trial = pa.MockOutputStream()
        pq.write_table(table, trial, compression="none")
        group = len(table) * (128 << 20) // trial.size()
        pq.write_table(repeated, target, compression="none", row_group_size=group)
    else:
        pq.write_table(repeated, target)


def ingest(source, table, connections):
    import adbc_driver_postgresql.dbapi as adbc

    def share(first):
        file = pq.ParquetFile(source)
        groups = range(first, file.num_row_groups, int(connections))
        if groups:
            batches = pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches(row_groups=groups))
            # The rest of the address is in the PG* variables.
            with adbc.connect("postgresql://") as connection, connection.cursor() as cursor:
                cursor.adbc_ingest(table, batches, mode="append")
                connection.commit()

    with ThreadPoolExecutor(int(connections)) as threads:
        list(threads.map(share, range(int(connections))))


{"write": write, "ingest": ingest}[sys.argv[1]](*sys.argv[2:])
