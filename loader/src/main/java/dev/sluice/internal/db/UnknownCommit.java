package dev.sluice.internal.db;

import dev.sluice.sink.SluiceException;

/** A commit's answer was lost, and the server could not be asked about it. */
public final class UnknownCommit extends SluiceException {
  private static final long serialVersionUID = 1L;

  private final DbError loss;
  private final String question;

  UnknownCommit(DbError loss, String question) {
    super(
        "The connection was lost during a commit, which may or may not have happened. " + question,
        loss.getCause());
    this.loss = loss;
    this.question = question;
  }

  public DbError loss() {
    return loss;
  }

  public String question() {
    return question;
  }
}
