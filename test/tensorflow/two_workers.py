"""two_workers.py FOLDER: one worker of TF_CONFIG's cluster. It prints the rows of each step."""

import json
import runpy
import sys

import tensorflow as tf

strategy = tf.distribute.MultiWorkerMirroredStrategy()
load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]
# People give each worker a seed of its own, which must not put them out of step.
tf.random.set_seed(strategy.cluster_resolver.task_id)


def dataset_for(context):
    shard = context.input_pipeline_id, context.num_input_pipelines
    return load(batch_size=2, shuffle=True, remainder="fill", shard=shard, x="x", y="id")


@tf.function
def step(batch):
    def seen(x, y, weights):
        """It hangs if the other worker takes no such step, and fails if its shapes differ."""
        total = tf.distribute.get_replica_context().all_reduce
        rows = tf.reduce_sum(tf.one_hot(y, 5) * weights[:, None], 0)
        return total("sum", rows), total("sum", tf.identity(x))

    return strategy.run(seen, batch)[0]


batches = strategy.distribute_datasets_from_function(dataset_for)
print(json.dumps([[step(batch).numpy().tolist() for batch in batches] for _ in range(3)]))
