package dev.sluice.bench;

import dev.sluice.sink.BufferedDataSink;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Records a microsecond from one producer to one consumer that does nothing, with equal room
 * between.
 */
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(SinkBenchmark.RECORDS)
public class SinkBenchmark {
  static final int RECORDS = 2_000_000;
  private static final int BATCH_SIZE = 10_000;
  private static final int QUEUE_LIMIT = 4;
  private static final String RECORD = "record";

  @Benchmark
  public long sink() throws InterruptedException {
    var taken = new AtomicLong();
    try (var sink =
        BufferedDataSink.<String>builder(batch -> taken.addAndGet(batch.size()))
            .batchSize(BATCH_SIZE)
            .queueLimit(QUEUE_LIMIT)
            .build()) {
      for (int count = 0; count < RECORDS; count++) {
        sink.push(RECORD);
      }
    }
    return taken.get();
  }

  @Benchmark
  public long arrayBlockingQueue() throws InterruptedException, ExecutionException {
    var queue = new ArrayBlockingQueue<String>(BATCH_SIZE * QUEUE_LIMIT);
    var consumer =
        new java.util.concurrent.FutureTask<Long>(() -> {
          long taken = 0;
          for (; taken < RECORDS; taken++) {
            queue.take();
          }
          return taken;
        });
    new Thread(consumer).start();
    for (int count = 0; count < RECORDS; count++) {
      queue.put(RECORD);
    }
    return consumer.get();
  }
}
