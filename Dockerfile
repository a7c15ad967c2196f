# docs/operations.md says how to run this image, and what has been tested.
ARG NODE_VERSION=22

FROM node:${NODE_VERSION}-bookworm-slim AS build
WORKDIR /opt/ontide
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY scripts scripts
COPY src src
RUN node scripts/set-up.js --no-types
# kafkajs is an optional peer, which pruning would remove.
RUN mv node_modules/kafkajs . && npm prune --omit=dev --ignore-scripts --no-audit --no-fund && mv kafkajs node_modules/

FROM node:${NODE_VERSION}-bookworm-slim
WORKDIR /opt/ontide
COPY --from=build /opt/ontide/node_modules node_modules
COPY --from=build /opt/ontide/dist dist
COPY package.json LICENSE ./
COPY examples examples
COPY ontologies ontologies
COPY queries queries
RUN ln -s /opt/ontide/dist/bin/ontide.js /usr/local/bin/ontide && install -d -o node -g node /data

USER node
WORKDIR /project
VOLUME /data
EXPOSE 7878
HEALTHCHECK --start-period=2m CMD ["node", "-e", "fetch('http://127.0.0.1:7878/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["ontide"]
CMD ["serve", "--host", "0.0.0.0", "--data-dir", "/data"]
