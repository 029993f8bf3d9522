"""Applies a Hemline plan to Parquet or JSON Lines, with Spark.

    spark-submit job.py [SOURCE...] -o DIR
    spark-submit job.py [SOURCE...] --count-lengths FILE

The driver and the executors need numpy, pyarrow and google-crc32c, and no TensorFlow. To change
the plan, change the pipeline and run `hemline export spark` again.
"""
