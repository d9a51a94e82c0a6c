# Writes TlsTest's files into the current folder: root signs middle, which signs server.
set -eu
umask 077
cat > ca.cnf <<END
[ca]
default_ca = here
[here]
database = index
default_md = sha256
[authority]
basicConstraints = critical, CA:true
[leaf]
subjectAltName = DNS:localhost
END

key() { openssl ecparam -name prime256v1 -genkey -out "$1.key"; }
# sign NAME COMMON_NAME EXTENSIONS SIGNER...
sign() {
  name=$1 subject=$2 extensions=$3 serial=$((${serial:-0} + 1))
  shift 3
  openssl req -new -key "$name.key" -subj "/CN=$subject" |
    openssl x509 -req -days 2 -set_serial $serial -extfile ca.cnf -extensions "$extensions" "$@" -out "$name.crt"
}
# list FILE ISSUER [REVOKED]
list() {
  : > index
  [ -z "${3-}" ] || openssl ca -config ca.cnf -cert "$2.crt" -keyfile "$2.key" -revoke "$3.crt"
  openssl ca -config ca.cnf -cert "$2.crt" -keyfile "$2.key" -gencrl -crldays 2 -out "$1"
}
# hashed FOLDER LIST...
hashed() {
  folder=$1
  shift
  mkdir "$folder"
  for each; do cp "$each" "$folder/$(openssl crl -hash -noout -in "$each").r0"; done
}

for name in root other middle server ec; do key $name; done
openssl genrsa -out rsa.key 2048
cp other.key forger.key
sign root root authority -signkey root.key
sign other other authority -signkey other.key
sign forger middle authority -signkey forger.key
sign middle middle authority -CA root.crt -CAkey root.key
sign server localhost leaf -CA middle.crt -CAkey middle.key
sign ec certified leaf -CA root.crt -CAkey root.key
sign rsa certified leaf -CA root.crt -CAkey root.key
cat server.crt middle.crt > chain.crt
cat middle.crt root.crt > both.crt
cat rsa.key rsa.crt > combined.pem

list root-clean.crl root
list middle-clean.crl middle
list root-revokes.crl root middle
list middle-revokes.crl middle server
list forger.crl forger
cat root-clean.crl middle-clean.crl > clean.crl
cat root-clean.crl middle-revokes.crl > server-revoked.crl
cat root-revokes.crl middle-clean.crl > middle-revoked.crl
cat root-clean.crl forger.crl > forged.crl
hashed clean root-clean.crl middle-clean.crl
hashed revoked root-clean.crl middle-revokes.crl
hashed partial middle-clean.crl

pass="-passout pass:sésame"
openssl pkcs8 -topk8 -in rsa.key $pass -v2 aes-256-cbc -out rsa-aes.key
openssl pkcs8 -topk8 -in rsa.key $pass -v2 des3 -out rsa-des3.key
openssl pkcs8 -topk8 -in ec.key $pass -v2 aes-128-cbc -v2prf hmacWithSHA1 -out ec-sha1.key
openssl ec -in ec.key $pass -aes256 -out ec-old-aes.key
old=$(openssl rsa -help 2>&1 | grep -o -e -traditional || true)
openssl rsa -in rsa.key $old -out rsa-old.key
openssl rsa -in rsa.key $old $pass -des3 -out rsa-old-des3.key
openssl pkcs8 -topk8 -in rsa.key -nocrypt -outform DER -out rsa.pk8
openssl pkcs8 -topk8 -in rsa.key -passout pass:sesame -v1 PBE-SHA1-3DES -outform DER -out rsa-v1.pk8
openssl pkcs12 -export -in rsa.crt -inkey rsa.key -passout pass:sesame -out rsa.p12
cp rsa.key shared.key
chmod 644 shared.key
