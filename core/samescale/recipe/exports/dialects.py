"""The databases that SQL is written for. They are listed apart from the writer, which is slow to import."""

DIALECTS = {
    "duckdb": "DuckDB",
    "postgres": "PostgreSQL",
    "spark": "Spark SQL",
    "bigquery": "BigQuery",
    "snowflake": "Snowflake",
}
NOT_RUN = ("bigquery", "snowflake")
