# Neo4j and Milvus for --graph-url and --vector-url, on loopback. This file has not been tested.
#
#   export REQCLASH_GRAPH_PASSWORD=...     # at least 8 characters
#   docker compose --file examples/stores/compose.yaml up --detach --wait
services:
  neo4j:
    image: neo4j:5
    environment:
      NEO4J_AUTH: neo4j/${REQCLASH_GRAPH_PASSWORD:?choose a password}
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      start_period: 90s

  milvus:
    image: milvusdb/milvus:v2.6.4
    command: [milvus, run, standalone]
    security_opt:
      - seccomp:unconfined
    environment:
      DEPLOY_MODE: STANDALONE
      COMMON_STORAGETYPE: local
      ETCD_USE_EMBED: "true"
      ETCD_DATA_DIR: /var/lib/milvus/etcd
    ports:
      - 127.0.0.1:19530:19530
    volumes:
      - milvus:/var/lib/milvus
    healthcheck:
      test: [CMD, curl, --fail, "http://localhost:9091/healthz"]
      start_period: 90s

volumes:
  neo4j:
  milvus:
