package dev.sluice.s3;

import dev.sluice.spi.StoreException;

/** A place in a bucket. As in the AWS tools, the key is taken as it is written, with no escapes. */
record Key(String bucket, String key) {
  static Key parse(String address) throws StoreException {
    String[] parts = address.substring("s3://".length()).split("/", 2);
    if (!parts[0].matches("[\\w.-]+")) {
      throw StoreException.refused(
          "it does not begin with a bucket's name",
          "Write s3://BUCKET/KEY, with credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or a profile.");
    }
    return new Key(parts[0], parts.length > 1 ? parts[1] : "");
  }

  String address() {
    return "s3://" + bucket + "/" + key;
  }
}
