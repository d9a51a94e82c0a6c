package dev.sluice.sink;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;

/** Turns the queue's limit into demand, so that a publisher is paused rather than blocked. */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome reaches the sink's own future.
final class SinkSubscriber<T> implements Flow.Subscriber<T> {
  private final BufferedDataSink<T> sink;
  private final BatchQueue<T> queue;
  private final AtomicReference<Flow.Subscription> subscription = new AtomicReference<>();

  SinkSubscriber(BufferedDataSink<T> sink, BatchQueue<T> queue) {
    this.sink = sink;
    this.queue = queue;
  }

  @Override
  public void onSubscribe(Flow.Subscription offered) {
    if (!subscription.compareAndSet(null, offered)) {
      offered.cancel();
      return;
    }
    sink.completion()
        .whenComplete((stats, failure) -> {
          offered.cancel();
          endQuietly(sink::close);
        });
    requestWhenThereIsRoom();
  }

  @Override
  public void onNext(T record) {
    try {
      sink.push(record);
      requestWhenThereIsRoom();
    } catch (InterruptedException e) {
      sink.abort(e);
      Thread.currentThread().interrupt();
    } catch (SluiceException | IllegalStateException e) {
      sink.abort(e);
    }
  }

  private void requestWhenThereIsRoom() {
    Flow.Subscription source = requireNonNull(subscription.get());
    CompletableFuture<Boolean> room = queue.room();
    if (room.isDone()) {
      source.request(1);
    } else {
      room.thenRunAsync(() -> source.request(1));
    }
  }

  @Override
  public void onError(Throwable failure) {
    try {
      sink.flush();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (SluiceException | IllegalStateException e) {
      failure.addSuppressed(e);
    }
    sink.abort(failure);
  }

  @Override
  public void onComplete() {
    endQuietly(sink::commit);
  }

  private void endQuietly(Runnable end) {
    try {
      end.run();
    } catch (SluiceException e) {
      // A subscriber must not throw; the completion future carries this failure.
    }
  }
}
