package dev.sluice.s3;

import dev.sluice.spi.AbortableBody;
import dev.sluice.spi.RemoteFile;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.Transfer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * An object, held to the entity tag that it was listed or first read with. If it is overwritten in
 * a bucket that keeps versions, the old one is read on.
 */
final class S3File implements RemoteFile {
  private static final Pattern RANGE = Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

  private final Service service;
  private final Key key;
  private final boolean listedAsEmpty;
  private volatile @Nullable String entityTag;
  private volatile @Nullable String versionId;

  S3File(Service service, Key key, @Nullable S3Object listed) {
    this.service = service;
    this.key = key;
    this.listedAsEmpty = listed != null && Long.valueOf(0).equals(listed.size());
    this.entityTag = listed == null ? null : listed.eTag();
  }

  @Override
  public String name() {
    return key.address();
  }

  @Override
  public Optional<String> listedVersion() {
    return Optional.ofNullable(entityTag).map(S3File::unquoted);
  }

  @Override
  public Transfer fetch(long offset, long length) throws IOException {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(key.bucket())
            .key(key.key())
            .range("bytes=" + offset + "-" + (length == Long.MAX_VALUE ? "" : offset + length - 1))
            .ifMatch(entityTag)
            .build();
    ResponseInputStream<GetObjectResponse> answer =
        listedAsEmpty ? null : service.call(client -> get(client, request));
    if (answer == null) {
      return Transfer.ofWhole(InputStream.nullInputStream(), OptionalLong.of(0));
    }
    try {
      return transferOf(answer);
    } catch (StoreException e) {
      answer.abort();
      throw e;
    }
  }

  /** Returns null if the object is empty. */
  private @Nullable ResponseInputStream<GetObjectResponse> get(
      S3Client client, GetObjectRequest request) {
    try {
      return client.getObject(request);
    } catch (S3Exception e) {
      if (e.statusCode() == 416 && request.ifMatch() == null) {
        return null;
      } else if (versionId == null || (e.statusCode() != 412 && e.statusCode() != 404)) {
        throw e;
      }
      // Naming a version takes a right of its own, so it is done only when it has to be.
      try {
        return client.getObject(request.toBuilder().versionId(versionId).build());
      } catch (S3Exception old) {
        throw old.statusCode() < 500 && old.statusCode() != 429 ? e : old;
      }
    }
  }

  private Transfer transferOf(ResponseInputStream<GetObjectResponse> answer) throws StoreException {
    GetObjectResponse response = answer.response();
    String tag = response.eTag();
    String known = entityTag;
    Matcher range = RANGE.matcher(String.valueOf(response.contentRange()));
    boolean partial = range.matches();
    if (tag == null
        || (!partial && (response.contentRange() != null || response.contentLength() == null))) {
      throw StoreException.refused("the server does not give its entity tag and size", "");
    } else if (known != null && !unquoted(known).equals(unquoted(tag))) {
      throw StoreException.changed();
    }
    entityTag = tag;
    versionId = versionId == null ? response.versionId() : versionId;
    long first = partial ? Long.parseLong(range.group(1)) : 0;
    long end = partial ? Long.parseLong(range.group(2)) + 1 : response.contentLength();
    long size = partial ? Long.parseLong(range.group(3)) : end;
    return Transfer.ofRange(new Body(answer), first, end - first, size, unquoted(tag));
  }

  private static String unquoted(String tag) {
    return tag.replace("\"", "");
  }

  private static final class Body extends AbortableBody {
    Body(ResponseInputStream<GetObjectResponse> answer) {
      super(answer, answer::abort);
    }

    @Override
    public int read(byte[] into, int at, int most) throws IOException {
      try {
        return super.read(into, at, most);
      } catch (SdkException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }
}
