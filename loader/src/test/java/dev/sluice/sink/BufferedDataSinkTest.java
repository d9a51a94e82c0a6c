package dev.sluice.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BufferedDataSinkTest {
  private final BlockingQueue<List<Integer>> written = new LinkedBlockingQueue<>();
  private final CountDownLatch release = new CountDownLatch(1);
  private final Semaphore entered = new Semaphore(0);

  private void stall(List<Integer> batch) throws InterruptedException {
    entered.release();
    release.await();
    written.add(batch);
  }

  private static void pushAll(BufferedDataSink<Integer> sink, int from, int to)
      throws InterruptedException {
    for (int record = from; record < to; record++) {
      sink.push(record);
    }
  }

  /** Returns a sink whose worker is stalled and whose queue is full. */
  private BufferedDataSink<Integer> fullSink(BatchWriter<Integer> writer)
      throws InterruptedException {
    var sink = BufferedDataSink.builder(writer).batchSize(1).queueLimit(1).build();
    pushAll(sink, 0, 2);
    entered.acquire();
    return sink;
  }

  /** Starts a push that blocks, and returns its thread once it waits. */
  private static Thread blockedPush(
      BufferedDataSink<Integer> sink, CompletableFuture<Throwable> outcome) {
    var producer =
        new Thread(() ->
            outcome.complete(org.assertj.core.api.Assertions.catchThrowable(() -> sink.push(99))));
    producer.start();
    while (producer.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    return producer;
  }

  @Test
  void handsOverFullBatchesInOrderAndTheLastPartialOneOnClose() throws Exception {
    try (var sink = BufferedDataSink.<Integer>builder(written::add).batchSize(2).build()) {
      pushAll(sink, 0, 5);
      assertThat(written.take()).containsExactly(0, 1);
      assertThat(written.take()).containsExactly(2, 3);
      assertThat(written).isEmpty();
    }
    assertThat(written).containsExactly(List.of(4));
  }

  @Test
  void keepsABatchWithinItsByteCap() throws Exception {
    try (var sink =
        BufferedDataSink.<Integer>builder(written::add).batchBytes(10, size -> size).build()) {
      for (int size : List.of(4, 6, 3, 8, 25, 1)) {
        sink.push(size);
      }
    }
    assertThat(written)
        .containsExactly(List.of(4, 6), List.of(3), List.of(8), List.of(25), List.of(1));
  }

  @Test
  void handsOverAPartialBatchWhenTheIntervalPasses() throws Exception {
    try (var sink =
        BufferedDataSink.<Integer>builder(written::add)
            .flushInterval(Duration.ofMillis(1))
            .workers(2)
            .build()) {
      for (int record = 0; record < 3; record++) {
        sink.push(record);
        assertThat(written.take()).containsExactly(record);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1,1,1", "3,2,2", "5,4,3"})
  void acceptsExactlyWhatTheLimitsAllowWhileTheWriterIsStalled(
      int batchSize, int queueLimit, int workers) throws Exception {
    try (var sink =
        BufferedDataSink.builder(this::stall)
            .batchSize(batchSize)
            .queueLimit(queueLimit)
            .workers(workers)
            .build()) {
      pushAll(sink, 0, workers * batchSize);
      entered.acquire(workers);
      int accepted = 0;
      while (sink.offer(0, Duration.ofMillis(1))) {
        accepted++;
      }
      SinkStats stats = sink.stats();
      release.countDown();
      assertThat(accepted).isEqualTo((queueLimit + 1) * batchSize - 1);
      assertThat(stats.queued()).isEqualTo(queueLimit);
      assertThat(stats.producerBlocked()).isPositive();
    }
  }

  @Test
  void anInterruptedPushAddsNothing() throws Exception {
    var outcome = new CompletableFuture<Throwable>();
    try (var sink = fullSink(this::stall)) {
      blockedPush(sink, outcome).interrupt();
      assertThat(outcome.get()).isInstanceOf(InterruptedException.class);
      release.countDown();
    }
    assertThat(written).containsExactly(List.of(0), List.of(1));
  }

  @Test
  void severalThreadsMayPush() throws Exception {
    try (var sink =
        BufferedDataSink.<Integer>builder(written::add)
            .batchSize(7)
            .queueLimit(2)
            .workers(3)
            .build()) {
      ExecutorService producers = Executors.newFixedThreadPool(4);
      List<Callable<Boolean>> tasks = new ArrayList<>();
      for (int from : List.of(0, 5000, 10_000, 15_000)) {
        tasks.add(() -> {
          pushAll(sink, from, from + 5000);
          sink.flush();
          return true;
        });
      }
      for (Future<Boolean> task : producers.invokeAll(tasks)) {
        task.get();
      }
      producers.shutdown();
    }
    assertThat(written.stream().flatMap(List::stream).sorted().toList())
        .isEqualTo(IntStream.range(0, 20_000).boxed().toList());
  }

  @Test
  void aPushThatRacesWithClosingIsEitherWrittenOrRefused() throws Exception {
    ExecutorService producers = Executors.newFixedThreadPool(2);
    for (int round = 0; round < 200; round++) {
      var sink =
          BufferedDataSink.<Integer>builder(written::add)
              .batchSize(1000)
              .flushInterval(Duration.ofNanos(50_000))
              .build();
      List<Future<List<Integer>>> accepted =
          List.of(
              producers.submit(() -> pushUntilClosed(sink, 0)),
              producers.submit(() -> pushUntilClosed(sink, 1)));
      List<List<Integer>> batches = new ArrayList<>(List.of(written.take()));
      sink.close();
      written.drainTo(batches);
      assertThat(batches).allMatch(batch -> !batch.isEmpty() && batch.size() <= 1000);
      for (int parity : List.of(0, 1)) {
        assertThat(batches.stream().flatMap(List::stream).filter(n -> n % 2 == parity).toList())
            .isEqualTo(accepted.get(parity).get());
      }
    }
    producers.shutdown();
  }

  private static List<Integer> pushUntilClosed(BufferedDataSink<Integer> sink, int first)
      throws InterruptedException {
    List<Integer> accepted = new ArrayList<>();
    try {
      for (int record = first; ; record += 2) {
        sink.push(record);
        accepted.add(record);
      }
    } catch (IllegalStateException closed) {
      return accepted;
    }
  }

  @Test
  void flushReturnsWhenEverythingBeforeItIsWritten() throws Exception {
    try (var sink =
        BufferedDataSink.<Integer>builder(written::add).batchSize(3).workers(4).build()) {
      for (int round = 1; round <= 200; round++) {
        pushAll(sink, 0, 10);
        sink.flush();
        assertThat(written.stream().mapToInt(List::size).sum()).isEqualTo(10 * round);
      }
    }
  }

  @Test
  void theFirstFailureWakesProducersAndFailsEveryLaterCall() throws Exception {
    var failure = new IOException("disk on fire");
    var sink =
        fullSink(batch -> {
          stall(batch);
          throw failure;
        });
    var outcome = new CompletableFuture<Throwable>();
    blockedPush(sink, outcome);
    release.countDown();
    assertThat(outcome.get()).isInstanceOf(SluiceException.class).hasCause(failure);
    assertThatThrownBy(() -> sink.push(1)).hasCause(failure);
    assertThatThrownBy(sink::flush).hasCause(failure);
    assertThatThrownBy(sink::close).hasCause(failure);
    assertThatThrownBy(() -> sink.completion().get()).hasCause(failure);
    assertThat(written).containsExactly(List.of(0));
  }

  @Test
  void aBatchWithRoomLeftTakesNothingAfterAFailure() throws Exception {
    var failure = new IOException("disk on fire");
    var sink = BufferedDataSink.<Integer>builder(written::add).build();
    pushAll(sink, 0, 2);
    sink.abort(failure);
    assertThatThrownBy(() -> sink.push(2)).hasCause(failure);
    assertThatThrownBy(sink::close).hasCause(failure);
    assertThat(written).isEmpty();
  }

  @Test
  void aFailureStopsTheOtherWorkers() throws Exception {
    BatchWriter<Integer> writer =
        batch -> {
          if (batch.contains(0)) {
            stall(batch);
          }
          throw new AssertionError("bad batch");
        };
    var sink = BufferedDataSink.builder(writer).batchSize(1).workers(2).build();
    pushAll(sink, 0, 2);
    assertThatThrownBy(sink::close).hasMessage("bad batch");
  }

  @Test
  void closingJoinsTheWorkersAndCompletesTheFuture() throws Exception {
    Set<Thread> workers = ConcurrentHashMap.newKeySet();
    var sink =
        BufferedDataSink.<Integer>builder(batch -> workers.add(Thread.currentThread()))
            .workers(3)
            .build();
    pushAll(sink, 0, 25_000);
    assertThat(sink.completion()).isNotDone();
    sink.close();
    assertThat(workers).isNotEmpty().noneMatch(Thread::isAlive);
    assertThat(sink.completion().get().written()).isEqualTo(25_000);
    assertThat(sink.stats().workersIdle()).isPositive();
    assertThatThrownBy(() -> sink.push(1)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void theSubscriberPausesAndResumesItsPublisher() throws Exception {
    var sink = BufferedDataSink.builder(this::stall).batchSize(1).queueLimit(2).build();
    var demand = new Semaphore(0);
    Flow.Subscriber<Integer> subscriber = sink.asSubscriber();
    subscriber.onSubscribe(
        new Flow.Subscription() {
          @Override
          public void request(long count) {
            demand.release((int) count);
          }

          @Override
          public void cancel() {}
        });
    for (int record = 0; record < 10; record++) {
      if (record == 3) {
        assertThat(demand.availablePermits()).isZero();
        release.countDown();
      }
      demand.acquire();
      subscriber.onNext(record);
    }
    subscriber.onComplete();
    assertThat(sink.completion().get().written()).isEqualTo(10);
  }

  @Test
  void aFailedPublisherRollsATransactionBack() throws Exception {
    var transaction = new Transaction();
    var sink = BufferedDataSink.transactional(transaction).build();
    try (var publisher = new SubmissionPublisher<Integer>()) {
      publisher.subscribe(sink.asSubscriber());
      publisher.submit(1);
      publisher.closeExceptionally(new IOException("source broke"));
    }
    assertThatThrownBy(() -> sink.completion().get()).hasRootCauseMessage("source broke");
    assertThat(transaction.end.get()).isEqualTo("rollback");
  }

  @Test
  void anExceptionInTheCallersLoopCommitsNothing() throws Exception {
    var transaction = new Transaction();
    assertThatThrownBy(
            () -> {
              try (var sink = BufferedDataSink.transactional(transaction).batchSize(2).build()) {
                pushAll(sink, 0, 5);
                throw new IOException("the caller's own");
              }
            })
        .hasMessage("the caller's own");
    assertThat(transaction.end.get()).isEqualTo("rollback");
  }

  @Test
  void onlyCommitEndsATransactionWell() throws Exception {
    var forgotten = BufferedDataSink.transactional(new Transaction()).build();
    assertThatThrownBy(forgotten::close).hasMessageContaining("without commit");
    var transaction = new Transaction();
    try (var sink = BufferedDataSink.transactional(transaction).build()) {
      pushAll(sink, 0, 3);
      sink.commit();
    }
    assertThat(transaction.end.get()).isEqualTo("commit");
    assertThat(written).containsExactly(List.of(0, 1, 2));
  }

  @Test
  void refusesSettingsByName() {
    var builder = BufferedDataSink.<Integer>builder(written::add);
    assertThatThrownBy(() -> builder.batchSize(0)).hasMessageContaining("batchSize");
    assertThatThrownBy(() -> builder.batchBytes(0, size -> size))
        .hasMessageContaining("batchBytes");
    assertThatThrownBy(() -> builder.queueLimit(-1)).hasMessageContaining("queueLimit");
    assertThatThrownBy(() -> builder.workers(5000)).hasMessageContaining("workers");
    assertThatThrownBy(() -> builder.flushInterval(Duration.ZERO))
        .hasMessageContaining("flushInterval");
  }

  @Test
  void aPipelineMakesNoRecordBeforeThereIsRoomForIt() throws Exception {
    var made = new AtomicInteger();
    var furthestAhead = new AtomicInteger();
    var done = new AtomicInteger();
    BatchWriter<Integer> writer =
        batch ->
            furthestAhead.accumulateAndGet(made.get() - done.getAndAdd(batch.size()), Math::max);
    try (var sink = BufferedDataSink.builder(writer).batchSize(10).queueLimit(2).build()) {
      Pipeline.<String>from(next -> List.of("x", "100000").forEach(line -> accept(next, line)))
          .filter(line -> !line.equals("x"))
          .map(Integer::parseInt)
          .<Integer>expand((count, next) -> {
            while (made.get() < count) {
              next.accept(made.incrementAndGet());
            }
          })
          .into(sink);
    }
    assertThat(done).hasValue(100_000);
    assertThat(furthestAhead).hasValueLessThanOrEqualTo(40);
  }

  private static void accept(Pipeline.Receiver<String> next, String line) {
    try {
      next.accept(line);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private final class Transaction implements TransactionalWriter<Integer> {
    final CompletableFuture<String> end = new CompletableFuture<>();

    @Override
    public void write(List<Integer> batch) {
      written.add(batch);
    }

    @Override
    public void commit() {
      end.complete("commit");
    }

    @Override
    public void rollback() {
      end.complete("rollback");
    }
  }
}
