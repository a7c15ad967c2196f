// What /sparql says of itself, as in SPARQL 1.1 Service Description. By it, a client tells an endpoint from a document.

/** The endpoint is relative, so that it holds behind a proxy. */
export const SERVICE_DESCRIPTION = `@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
@prefix format: <http://www.w3.org/ns/formats/> .

[] a sd:Service ;
  sd:endpoint <sparql> ;
  sd:supportedLanguage sd:SPARQL11Query ;
  sd:resultFormat format:SPARQL_Results_JSON, format:SPARQL_Results_XML, format:SPARQL_Results_CSV,
    format:SPARQL_Results_TSV, format:Turtle, format:N-Triples .
`;
