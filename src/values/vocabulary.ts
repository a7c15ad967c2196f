// The namespaces that Ontide itself knows.

export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';
export const RDFS = 'http://www.w3.org/2000/01/rdf-schema#';
export const OWL = 'http://www.w3.org/2002/07/owl#';
export const XSD = 'http://www.w3.org/2001/XMLSchema#';
export const ONTIDE = 'urn:ontide:';
export const GEO = 'http://www.opengis.net/ont/geosparql#';
export const GEOF = 'http://www.opengis.net/def/function/geosparql/';
