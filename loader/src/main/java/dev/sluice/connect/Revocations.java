package dev.sluice.connect;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * libpq's rule for revocation lists: once there is any, each certificate from the server's up to
 * the root needs a current list from its issuer, and must not be on it.
 *
 * <p>The JDK's check passes over every certificate in the root file, where intermediates often are,
 * and may fetch lists from the network.
 */
record Revocations(List<X509CRL> lists) {
  void check(List<X509Certificate> presented, List<X509Certificate> trusted)
      throws CertificateException {
    List<X509Certificate> issuers = new ArrayList<>(trusted);
    issuers.addAll(presented);
    X509Certificate certificate = presented.get(0);
    while (true) {
      X509Certificate issuer = takeIssuer(certificate, issuers);
      check(certificate, issuer);
      if (issuer.equals(certificate) && trusted.contains(issuer)) {
        return;
      }
      certificate = issuer;
    }
  }

  /** No certificate is passed twice, so the walk ends whatever the server sent. */
  private static X509Certificate takeIssuer(
      X509Certificate certificate, List<X509Certificate> candidates) throws CertificateException {
    for (X509Certificate issuer : candidates) {
      if (issuer.getSubjectX500Principal().equals(certificate.getIssuerX500Principal())
          && passes(() -> certificate.verify(issuer.getPublicKey()))) {
        candidates.removeAll(List.of(certificate));
        return issuer;
      }
    }
    throw new CertificateException(
        "To check for revocation, sslrootcert must hold the root above " + name(certificate) + ".");
  }

  private void check(X509Certificate certificate, X509Certificate issuer)
      throws CertificateException {
    List<X509CRL> current =
        lists.stream()
            .filter(list -> list.getIssuerX500Principal().equals(issuer.getSubjectX500Principal()))
            .filter(list -> isCurrent(list) && passes(() -> list.verify(issuer.getPublicKey())))
            .toList();
    if (current.isEmpty()) {
      throw new CertificateException(
          "The revocation list of " + name(issuer) + " is missing or out of date.");
    } else if (current.stream().anyMatch(list -> list.isRevoked(certificate))) {
      throw new CertificateException("The certificate " + name(certificate) + " is revoked.");
    }
  }

  private static boolean isCurrent(X509CRL list) {
    Instant now = Instant.now();
    return !now.isBefore(list.getThisUpdate().toInstant())
        && (list.getNextUpdate() == null || now.isBefore(list.getNextUpdate().toInstant()));
  }

  private interface SignatureCheck {
    void run() throws GeneralSecurityException;
  }

  private static boolean passes(SignatureCheck check) {
    try {
      check.run();
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static String name(X509Certificate certificate) {
    return certificate.getSubjectX500Principal().getName();
  }
}
