package dev.sluice.sink;

import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A lazy chain of map, filter and one-to-many stages that ends in a sink. Each record travels the
 * whole chain before the next is made, so a full sink pauses every stage and memory stays bounded.
 *
 * @param <T> the type of the records at this point of the chain
 */
public final class Pipeline<T> {
  /**
   * Takes the records of a stage, one at a time.
   *
   * @param <T> the record type
   */
  @FunctionalInterface
  public interface Receiver<T> {
    /** Takes one record, waiting while the sink is full. */
    void accept(T record) throws InterruptedException;
  }

  /**
   * Makes the first records of a chain.
   *
   * @param <T> the record type
   */
  @FunctionalInterface
  public interface Producer<T> {
    /** Passes every record to {@code next}. */
    void produce(Receiver<T> next) throws InterruptedException;
  }

  /**
   * Turns one record into any number of records.
   *
   * @param <T> the type taken
   * @param <R> the type made
   */
  @FunctionalInterface
  public interface Expander<T, R> {
    /** Passes each record made from {@code record} to {@code next}. */
    void expand(T record, Receiver<R> next) throws InterruptedException;
  }

  private final Producer<T> producer;

  private Pipeline(Producer<T> producer) {
    this.producer = producer;
  }

  /** Starts a chain from a producer. */
  public static <T> Pipeline<T> from(Producer<T> producer) {
    return new Pipeline<>(producer);
  }

  /** Replaces each record with the function's result. */
  public <R> Pipeline<R> map(Function<? super T, ? extends R> function) {
    return expand((record, next) -> next.accept(function.apply(record)));
  }

  /** Keeps the records that pass the test. */
  public Pipeline<T> filter(Predicate<? super T> test) {
    return expand((record, next) -> {
      if (test.test(record)) {
        next.accept(record);
      }
    });
  }

  /** Replaces each record with all that the expander makes of it. */
  public <R> Pipeline<R> expand(Expander<? super T, R> expander) {
    return new Pipeline<>(next -> producer.produce(record -> expander.expand(record, next)));
  }

  /** Runs the chain on this thread. The sink stays open. */
  public void into(BufferedDataSink<? super T> sink) throws InterruptedException {
    producer.produce(sink::push);
  }
}
