package dev.sluice.s3;

import dev.sluice.spi.RemoteFile;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** Reads {@code s3://bucket/key} addresses, with the settings that the AWS tools share. */
public final class S3Store implements Store {
  private @Nullable Service service;

  public S3Store() {}

  S3Store(Service service) {
    this.service = service;
  }

  /** A store is made just to be asked for its scheme, which should load nothing of the SDK. */
  private synchronized Service service() {
    if (service == null) {
      service = Service.standard();
    }
    return service;
  }

  @Override
  public boolean serves(String scheme) {
    return scheme.equals("s3");
  }

  @Override
  public RemoteFile file(String address) throws IOException {
    return new S3File(service(), Key.parse(address), null);
  }

  @Override
  public boolean canList() {
    return true;
  }

  @Override
  public Page list(String prefix, Optional<String> from) throws IOException {
    Key start = Key.parse(prefix);
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(start.bucket())
            .prefix(start.key())
            // XML cannot hold every key.
            .encodingType(EncodingType.URL)
            .continuationToken(from.orElse(null))
            .build();
    ListObjectsV2Response page = service().call(client -> client.listObjectsV2(request));
    List<RemoteFile> files =
        page.contents().stream()
            .filter(object -> !object.key().endsWith("/"))
            .<RemoteFile>map(
                object -> new S3File(service(), new Key(start.bucket(), object.key()), object))
            .toList();
    boolean truncated = Boolean.TRUE.equals(page.isTruncated());
    Optional<String> next = Optional.ofNullable(page.nextContinuationToken());
    if (truncated && (next.isEmpty() || next.equals(from))) {
      throw StoreException.refused("the server lists only some of its keys", "");
    }
    return new Page(files, next.filter(_ -> truncated));
  }

  @Override
  public synchronized void close() {
    if (service != null) {
      service.close();
    }
  }
}
