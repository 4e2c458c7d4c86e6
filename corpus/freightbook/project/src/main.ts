import 'reflect-metadata';
import { mkdir } from 'node:fs/promises';
import { ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { NestExpressApplication } from '@nestjs/platform-express';
import { AppModule } from './app.module';
import { environment } from './environment';

async function bootstrap(): Promise<void> {
  await mkdir(environment.dataDir, { recursive: true, mode: 0o700 });

  const app = await NestFactory.create<NestExpressApplication>(AppModule, { bodyParser: false });
  app.disable('x-powered-by');
  app.useBodyParser('json', { limit: '1mb' });
  app.useGlobalPipes(new ValidationPipe({ whitelist: true, transform: true }));
  await app.listen(environment.port, '127.0.0.1');
}

void bootstrap();
