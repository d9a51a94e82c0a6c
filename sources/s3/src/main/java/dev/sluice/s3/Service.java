package dev.sluice.s3;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.http.Proxies;
import dev.sluice.spi.StoreException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** The SDK's client, made at the first request, and its failures as the loader knows them. */
final class Service {
  private static final Set<String> PASSING = Set.of("RequestTimeout", "SlowDown");

  private final Proxies proxies = Proxies.fromEnvironment();
  private final AwsCredentialsProvider standard;
  private volatile @Nullable S3Client client;
  private volatile boolean anonymous;

  /** The provider is closed with this. */
  Service(AwsCredentialsProvider standard) {
    this.standard = standard;
  }

  static Service standard() {
    return new Service(DefaultCredentialsProvider.builder().build());
  }

  <R extends @Nullable Object> R call(Function<S3Client, R> request) throws IOException {
    try {
      return request.apply(client());
    } catch (AwsServiceException e) {
      throw failure(e);
    } catch (AbortedException e) {
      throw new InterruptedIOException();
    } catch (SdkException | UncheckedIOException e) {
      for (Throwable cause = e.getCause(); cause != null; cause = cause.getCause()) {
        if (cause instanceof IOException io) {
          throw io;
        }
      }
      throw StoreException.refused(String.valueOf(e.getMessage()), "");
    }
  }

  private synchronized S3Client client() {
    if (client == null) {
      client =
          S3Client.builder()
              .httpClient(UrlConnectionHttpClient.create(this::connect))
              .region(region())
              .crossRegionAccessEnabled(true)
              .credentialsProvider(credentials())
              .endpointProvider(endpoints())
              .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
              // The loader tries again, and knows how far a transfer came.
              .overrideConfiguration(
                  settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()))
              .build();
    }
    return client;
  }

  private HttpURLConnection connect(URI address) {
    try {
      return proxies.open(address);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Any region will do for a start, since S3 then names the bucket's own. */
  private static Region region() {
    try {
      return new DefaultAwsRegionProviderChain().getRegion();
    } catch (SdkClientException _) {
      return Region.US_EAST_1;
    }
  }

  /** Without credentials a public bucket can still be read. But a named profile has to work. */
  private AwsCredentialsProvider credentials() {

    try {
      standard.resolveCredentials();
      return standard;
    } catch (SdkClientException e) {
      boolean named =
          System.getProperty("aws.profile") != null || System.getenv("AWS_PROFILE") != null;
      if (named || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      anonymous = true;
      return AnonymousCredentialsProvider.create();
    }
  }

  /** A server other than Amazon's seldom has a host name for each bucket. */
  private static S3EndpointProvider endpoints() {
    S3EndpointProvider standard = S3EndpointProvider.defaultProvider();
    Optional<String> style =
        ProfileFile.defaultProfileFile()
            .profile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow())
            .flatMap(profile -> profile.property("s3.addressing_style"));
    return parameters -> {
      boolean byPath =
          style
              .filter(name -> !name.equals("auto"))
              .map("path"::equals)
              .orElse(parameters.endpoint() != null);
      return standard.resolveEndpoint(
          byPath ? parameters.toBuilder().forcePathStyle(true).build() : parameters);
    };
  }

  private StoreException failure(AwsServiceException e) {
    int status = e.statusCode();
    AwsErrorDetails details =
        requireNonNullElse(e.awsErrorDetails(), AwsErrorDetails.builder().build());
    String code = requireNonNullElse(details.errorCode(), "");
    String reason =
        ("the server answered " + status + " " + code).strip()
            + (details.errorMessage() == null ? "" : ": " + details.errorMessage());
    if (status == 412) {
      return StoreException.changed();
    } else if ((status >= 500 && status != 501) || status == 429 || PASSING.contains(code)) {
      return StoreException.busy(reason, Duration.ZERO);
    } else if (status == 404 && !code.equals("NoSuchBucket")) {
      return StoreException.missing(reason);
    }
    return StoreException.refused(
        reason,
        status == 403 && anonymous
            ? "No AWS credentials were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
            : "");
  }

  /** Takes no lock, since a thread that makes the client may be waiting for credentials. */
  void close() {
    S3Client made = client;
    if (made != null) {
      made.close();
    }
    if (standard instanceof SdkAutoCloseable provider) {
      provider.close();
    }
  }
}
