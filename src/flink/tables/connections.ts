// The options by which Flink's connectors reach a Kafka cluster or a database.

import { resolve } from 'node:path';
import type { Address } from '../../sources/address.js';
import { hostAndPort, hostsOf } from '../../sources/brokers/broker.js';
import type { KafkaBroker } from '../../sources/brokers/kafka-link.js';
import { parameterOf } from '../../sources/databases/driver.js';
import { tlsOf } from '../../sources/databases/tls.js';
import type { Options, Secret } from './ddl.js';
import { refusal } from './refusal.js';

/** Where flink-sql-connector-kafka keeps Kafka's classes. */
const LOGIN_MODULES = 'org.apache.flink.kafka.shaded.org.apache.kafka.common.security';

/** `label` names what it is for. The placeholder of `readings` is `${READINGS_PASSWORD}`. */
function secretOf(label: string, kind: string, real: string, write = (text: string): string => text): Secret {
  const variable = `${label.toUpperCase().replace(/^(?=\d)|\W+/g, '_')}_${kind}`;
  return { shown: write(`\${${variable}}`), real: write(real) };
}

/** Kafka takes PEM on one line too. */
function oneLine(pem: string): string {
  return pem.trim().replace(/\s*\n/g, ' ');
}

export function kafkaOptions({ address, tls, mechanism }: KafkaBroker, label: string): Options {
  const { user, password = '' } = address;
  const module = `${LOGIN_MODULES}.${mechanism === 'plain' ? 'plain.PlainLoginModule' : 'scram.ScramLoginModule'}`;
  const login = (word: string): string =>
    `${module} required username=${JSON.stringify(user)} password=${JSON.stringify(word)};`;
  const { ca, cert, key } = tls ?? {};
  if (key && !key.includes('BEGIN PRIVATE KEY')) {
    const hint = 'Convert it: openssl pkcs8 -topk8 -nocrypt -in KEY';
    throw refusal(`a TLS key for ${address.name} that is not plain PKCS #8`, undefined, hint);
  }
  return {
    connector: 'kafka',
    'properties.bootstrap.servers': hostsOf(address, 9092).map(hostAndPort).join(),
    'properties.security.protocol': user ? `SASL_${tls ? 'SSL' : 'PLAINTEXT'}` : tls && 'SSL',
    'properties.sasl.mechanism': user ? mechanism.toUpperCase() : undefined,
    'properties.sasl.jaas.config': user ? secretOf(label, 'PASSWORD', password, login) : undefined,
    'properties.ssl.truststore.type': ca && 'PEM',
    'properties.ssl.truststore.certificates': ca && oneLine(ca),
    'properties.ssl.keystore.type': cert && 'PEM',
    'properties.ssl.keystore.certificate.chain': cert && oneLine(cert),
    'properties.ssl.keystore.key': key && secretOf(label, 'TLS_KEY', oneLine(key)),
  };
}

/** In the words of each driver, from no TLS to the most checks. */
const SSL_MODES = {
  postgresql: ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'],
  mysql: ['DISABLED', 'PREFERRED', 'REQUIRED', 'VERIFY_CA', 'VERIFY_IDENTITY'],
};

/** What the URL leaves out comes from the environment, as it does for Ontide's own connections. */
export function jdbcOptions(address: Address, folder: string, label: string): Options {
  const kind = address.scheme.startsWith('postgres') ? 'postgresql' : 'mysql';
  const isPostgres = kind === 'postgresql';
  const usual = (name: string): string | undefined => (isPostgres ? process.env[`PG${name}`] : undefined);
  const host = parameterOf(address, 'host') || address.hosts.at(0)?.host || usual('HOST') || 'localhost';
  const port = parameterOf(address, 'port') || address.hosts.at(0)?.port || usual('PORT') || (isPostgres ? 5432 : 3306);
  if (host.startsWith('/') || parameterOf(address, 'socket')) {
    throw refusal(`the socket of ${address.name}`, undefined, 'Name a host and a port that the cluster can reach.');
  }
  const tls = tlsOf(address, folder, isPostgres ? 'PG' : undefined);
  const authority = parameterOf(address, 'sslrootcert', 'sslca') ?? usual('SSLROOTCERT');
  if (tls?.options.cert || (tls?.options.ca && !isPostgres)) {
    throw refusal(`a PEM certificate for ${address.name}`, undefined, "Java's drivers take it only in a key store.");
  }
  const level = !tls ? 0 : tls.isOptional ? 1 : tls.checksName ? 4 : tls.options.rejectUnauthorized ? 3 : 2;
  const mode = SSL_MODES[kind][level];
  const parameters = isPostgres
    ? {
        sslmode: mode,
        sslrootcert: tls?.options.ca && authority && resolve(folder, authority),
        sslfactory: level > 2 && !tls?.options.ca ? 'org.postgresql.ssl.DefaultJavaSSLFactory' : undefined,
        options: parameterOf(address, 'options'),
      }
    : { sslMode: mode, zeroDateTimeBehavior: 'CONVERT_TO_NULL' };
  const query = Object.entries(parameters).flatMap(([name, value]) =>
    value ? `${name}=${encodeURIComponent(value)}` : [],
  );
  const user = address.user ?? usual('USER');
  const password = address.password ?? (isPostgres ? usual('PASSWORD') : process.env.MYSQL_PWD);
  const database = parameterOf(address, 'dbname') || address.path || usual('DATABASE') || '';
  return {
    connector: 'jdbc',
    url: `jdbc:${kind}://${hostAndPort({ host, port: Number(port) })}/${encodeURIComponent(database)}?${query.join('&')}`,
    username: user,
    // The connector takes both or neither.
    password: user && (password ? secretOf(label, 'PASSWORD', password) : ''),
  };
}
